"""What the porting and conformance reports share: one page look, safe escaping, and the progress bar."""
