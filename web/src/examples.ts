// What a newcomer is offered first.

export const EXAMPLES = [
  {
    question: "Will two dice make seven?",
    code: "odds sum == 7 within 2 --as d6",
  },
  {
    question: "Which totals do three dice give?",
    code: "distribution sum within 3 --as d6",
  },
  {
    question: "Do two of 23 people share a birthday?",
    code: "odds alike >= 2 within 23 --as d365",
  },
  {
    question: "How long until two heads in a row?",
    code: "wait HH --as coin",
  },
  {
    question: "Is there an ace in my five cards?",
    code: "odds aces within 5 --as cards",
  },
  {
    question: "What does Tetris deal next?",
    code: "bag 14",
  },
  {
    question: "Will ten chests hold a sword?",
    code: "weights gold=95 sword=5; odds sword within 10",
  },
  { question: "Which cubes spell our names?", code: "design ANNA OTTO MIA" },
];

export const STARTER_SCRIPT = `# A chest that grows kinder after each miss.
randomizer chest {
  remember misses = 0
  if chance(5% + 5% * $misses) {
    let misses = 0
    give sword
  } else {
    let misses = $misses + 1
    give gold
  }
}

# Open some, then ask how long a sword takes.
deal chest 12
wait sword --as chest
`;
