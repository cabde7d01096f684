"""Plumbing that every layer shares: files, text, child processes and the bundled tools."""
