"""Tables in; documents, scripts and tables out."""
