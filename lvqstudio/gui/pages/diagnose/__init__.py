"""What is wrong with these new leaves?"""

from lvqstudio.gui.pages.diagnose.page import DiagnosePage

__all__ = ["DiagnosePage"]
