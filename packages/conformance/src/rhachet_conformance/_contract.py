from ._dao import DaoTests
from ._files import FileTests
from ._firing import FiringTests


class AdapterContract(DaoTests, FileTests, FiringTests):
    """All that can be checked without the agent."""
