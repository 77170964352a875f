"""What the models see of a photo: encoders, their cache, and snapshots of a whole collection."""
