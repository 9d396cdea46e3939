"""Policies that `reinforce` has trained: their files, and the agents that they steer."""
