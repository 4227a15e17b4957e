"""Makes random index programs. `families.generate` is the way in."""
