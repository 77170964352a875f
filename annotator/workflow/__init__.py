"""Each module joins the store, the features and the numeric core for one job."""
