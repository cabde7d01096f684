"""A report as text for a terminal, JSON, Markdown, SARIF or an HTML page: one module each."""
