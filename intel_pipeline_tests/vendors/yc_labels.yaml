# Model-labelled: the ids of the companies in the shared YC files that sell technology to governments.
# All other ids there are negative. Defence hardware, and tools sold to contractors, do not count.
[30636, 30794, 30666, 31106, 31130, 31283, 793, 828, 1096, 1182, 1434, 1488, 1578, 1640, 1693, 1763, 1769, 12272, 12837,
 21902, 22713, 29385, 29558, 29724, 29956, 30126, 30209, 30281, 30447, 30541, 30888, 31381, 1502, 800, 1934, 25059, 26913,
 29152, 29396, 30290, 30317]
