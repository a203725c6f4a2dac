"""The studio: a local web server, and the page in `static/` that talks to it.

A screen is a file of routes in `screens/`, listed in `screens/__init__.py`, and a folder of modules in
`static/`, listed in `static/screens.js`.
"""
