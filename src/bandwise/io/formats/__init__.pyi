from . import asd as asd
from . import excel as excel
from . import matlab as matlab
from . import spc as spc
from . import text as text
from . import two_columns as two_columns
from . import vendors as vendors
from . import wrapped as wrapped
