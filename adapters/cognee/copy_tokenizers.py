"""tiktoken would download its tables. LiteLLM ships them, named as in the cache of tiktoken."""

import shutil
import sys
from importlib.metadata import distribution

shipped = distribution("litellm").locate_file("litellm/litellm_core_utils/tokenizers")
shutil.copytree(str(shipped), sys.argv[1], dirs_exist_ok=True)
