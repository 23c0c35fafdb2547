"""The site's real settings, in a home folder of its own and with quick password hashing."""

import atexit
import os
import shutil
import tempfile

os.environ["PLAGCHECK_HOME"] = tempfile.mkdtemp(prefix="plagcheck-tests-")
os.environ.pop("DATABASE_URL", None)
atexit.register(shutil.rmtree, os.environ["PLAGCHECK_HOME"], ignore_errors=True)

from plagcheck.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
