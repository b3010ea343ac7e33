"""The command line and the HTTP service. Only `app.main:app` and the command are public."""
