from django.core.wsgi import get_wsgi_application

from plagcheck.environment import use_site_settings

use_site_settings()
application = get_wsgi_application()
