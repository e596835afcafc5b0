"""Job ads: read each file once, give skills their ids, settle copies, and write."""
