add_subdirectory(dna)
