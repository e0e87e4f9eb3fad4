/** A test's broker ends before the optimising compiler would pay off. */
export const QUICK_JAVA = ['-Xmx384m', '-Xms128m', '-XX:TieredStopAtLevel=1', '-XX:-UsePerfData'];
