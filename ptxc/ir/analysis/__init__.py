"""Facts about IR that passes share. Nothing here changes a function."""
