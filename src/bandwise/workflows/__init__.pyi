from . import embedding as embedding
