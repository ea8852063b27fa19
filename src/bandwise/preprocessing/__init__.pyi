from . import baseline as baseline
from . import centering as centering
from . import derivatives as derivatives
from . import ranges as ranges
from . import scatter as scatter
