"""The Python interface as JSON-RPC 2.0: `protocol` reads messages, `server` gives each its turn, and
`methods` does the work."""
