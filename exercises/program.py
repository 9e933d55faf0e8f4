# Bulgarian Solitaire
#
# 45 cards are split at random into some number of piles of random size. In each round you take
# one card from every pile, and those cards form a new pile. Empty piles vanish. For example,
# 20, 5, 1, 9, 10 becomes 19, 4, 8, 9, 5. The game ends when the piles hold 1, 2, 3, 4, 5, 6, 7,
# 8 and 9 cards, in any order.
#
# Write a program that makes a random start and prints it, then plays round after round, printing
# the piles after each, and stops at the final position. Its shape, its names and the look of its
# output are up to you. Write the rules yourself: calling the kit's own is not an answer.
#
# It is run hundreds of times and marked by what it does:
#
# start, 25 points
#   10  The piles change from run to run.
#    5  They always total 45.
#    5  Every pile holds a card.
#    5  All of that holds on every run, and no deal fails.
# step, 35 points
#   10  When no pile runs out, each pile loses one card.
#   10  When no pile runs out, those cards form one new pile.
#   15  Every round comes out right, and empty piles are gone by the next.
# stop, 25 points
#   10  Most games end by themselves, on the final position.
#    7  No game stops before it.
#    8  No game plays a round after reaching it, in whatever order.
#       (The last two count only if some games do end on the final position.)
# print, 15 points
#    4  The start is printed.
#    5  So are the piles after each round.
#    3  So is the final position.
#    3  They are shown without empty piles, and printing never fails.
#
# Write it below, and save it. To try it, make a new notebook in this folder, and run this there:
#
#     %run program.py
#
# To see your marks before you hand in this file, run this in that notebook:
#
#     from cogito_edu import check_file
#     check_file("program.py", set="program")
