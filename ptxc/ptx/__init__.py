"""The PTX front end."""
