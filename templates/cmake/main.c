/* The start of the suite program that acceptance_add_features() builds. */
int aps_run_scenarios(int argc, char **argv);

int main(int argc, char **argv)
{
    return aps_run_scenarios(argc, argv);
}
