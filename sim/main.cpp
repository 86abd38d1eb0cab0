#include <roadsense/main.hpp>

int main(int argc, char** argv) { return roadsense::main(argc, argv); }
