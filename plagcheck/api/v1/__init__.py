"""Version 1 of the REST API: serializers and views, thin over the services that the pages use."""
