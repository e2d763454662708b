"""What people see of any method's clusters: keywords, stable ids, the map and the `clusters` table."""
