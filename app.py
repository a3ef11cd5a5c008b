from dashboard import page

page.start("Home", "See how a weighted graph clusters.")
