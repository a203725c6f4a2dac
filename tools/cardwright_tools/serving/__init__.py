"""The Python interface as JSON-RPC 2.0: `protocol` reads and answers messages, `methods` does the work."""
