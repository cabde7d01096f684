"""Devices that run code objects."""
