# The program under test, which make brings up to date first, and the folder to find it in:
# ACCEPTANCE_DEPENDS = bin/mytool
# export PATH := $(CURDIR)/bin:$(PATH)
