"""What the pages share: settings, data, texts, figures and the player."""
