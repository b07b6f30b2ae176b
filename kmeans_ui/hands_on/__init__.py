"""Dragging, drawing, checking the arithmetic and predicting, on the page `/`."""
