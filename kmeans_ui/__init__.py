"""The app, and the player and texts that it is built on."""
