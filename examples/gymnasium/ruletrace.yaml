engines:
  old: releases/old/bin/python adapter.py
  new: releases/new/bin/python adapter.py
golden: [golden]
corpus: [corpus]
