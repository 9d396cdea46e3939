"""The challenge `defend`: a squad keeps waves of raiders from its shelter."""
