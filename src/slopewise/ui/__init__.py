"""The window. Data flows one way: edit, document, worker, frame, views."""
