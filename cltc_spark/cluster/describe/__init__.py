"""What people see of the clusters: keywords, lasting ids, the map and the `clusters` table."""
