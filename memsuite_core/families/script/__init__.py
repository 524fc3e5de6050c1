"""Scripts of calls to a store's API, which the isolation and front-door families play."""
