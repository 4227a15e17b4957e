add_subdirectory(report)
add_subdirectory(parse)
add_subdirectory(project)
add_subdirectory(cli)
