"""All that touches the machine: source files, the disk cache and the C compiler. The rest takes strings."""
