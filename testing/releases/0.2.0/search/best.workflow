# Greenfork workflow, format 1
if approaching(green, 60) / 4 + 3 * due(ending, 20) > pedestrians(ending) / 4 return extend
return switch
