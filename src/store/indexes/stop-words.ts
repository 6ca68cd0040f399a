/** English and Russian function words. Other common words are found by counting, in each store. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about again all also am an and any are aren't as at be because been being both but by can can't could did didn't
   do does doesn't doing don't during each for from had has have having he her here hers him his how i i'd i'll i'm i've
   if in into is isn't it it's its just let's may me might more most much must my no nor not of on once only or other our
   ours own please same shall she should so some such than that that's the their theirs them then there there's these they
   this those through to too us very was wasn't we we'd we'll we're we've were what what's when where which while who whom
   whose why will with won't would you you'd you'll you're you've your yours
   а без бы был была были было в во вы где да для до его ее если есть же за и из или их к как какая какие какой когда ли
   мы на нас наш не нет но о об он она они от по почему при с со так то у чем что это я`.split(/\s+/),
);
