"""The conformance suite: does a game keep the contract that the statistics rest on?"""
