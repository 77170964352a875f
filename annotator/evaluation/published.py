"""The figures that the two papers print, to stand beside ours."""

# Jin, Chai & Si (2004), by model and length: precision, recall and #Ret_Query.
TABLE_1 = {
    ("rlm", 3): (0.150, 0.124, 61),
    ("rlm", 4): (0.182, 0.173, 73),
    ("rlm", 5): (0.171, 0.195, 76),
    ("clm", 3): (0.163, 0.128, 64),
    ("clm", 4): (0.190, 0.182, 77),
    ("clm", 5): (0.184, 0.214, 79),
    ("clmfl", None): (0.188, 0.162, 75),
}
# Precision and recall of two-word queries.
TABLE_2 = {
    ("clm", 3): (0.168, 0.132),
    ("clm", 4): (0.216, 0.203),
    ("clm", 5): (0.194, 0.238),
    ("clmfl", None): (0.273, 0.189),
}
# #Ret_Query after 0 to 4 rounds.
TABLE_4 = {"paper": (61, 65, 69, 70, 70), "random": (61, 60, 60, 60, 60)}

# Viitaniemi & Laaksonen (2005), Table 2, by what the thresholds aim at: on two other subsets of Corel.
PICSOM = {
    "ns": {"delta_ns": (0.262, 0.213), "prior_ns": (0.406, 0.448), "dtmi": (2.95, 2.56), "entropy": (14.66, 14.27)},
    "dtmi": {"delta_ns": (0.115, 0.070), "prior_ns": (0.406, 0.448), "dtmi": (3.78, 3.26), "entropy": (14.66, 14.27)},
}
