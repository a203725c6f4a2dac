"""What the compiler and the runtime agree on. Each fact is defined here once, and the C header is made from
it.

`codes` has the limits and numbered outcomes, `header` and `layout` a state's bytes, `variables` the built-in
variables, `abilities` the tables that cards become, and `engine` the methods that an engine provides.

It is for engines and tools, and may change in any release. Programs that play games import `cardwright`.
"""
