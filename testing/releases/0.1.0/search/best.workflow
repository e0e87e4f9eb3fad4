# Greenfork workflow, format 1
return switch
