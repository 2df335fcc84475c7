#include "sumo.h"

int main(int argc, char** argv) {
    return backstep_server_main(sumo_game(), argc, argv);
}
