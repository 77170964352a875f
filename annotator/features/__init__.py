"""What the models see of a photo: encoders, their cache, and the features of a whole collection."""
