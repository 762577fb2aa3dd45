"""Which features the gate may use, and which way each may count. Some 60 sites are too few to learn that as well."""

FOR = """across_tables alike all_dated dated day_variety deadlines distinct earlier_words fully_dated has_earlier
    heading_listed in_date_order known_records linked log_count log_page_share numbered own_links page_listed page_share
    rank rows_listed same_depth share_of_days table_rows title_is_heading title_is_link title_labelled_so title_quality
    title_trade_words titles_listed trade_words lead
    known_titles introduced_as_listed""".split()
AGAINST = """awarded better_title_beside contest few_rows goes_back heading_documents heading_news heading_parts
    heading_staff in_frame kind_changed lines long_rows lost_dates lost_links many_days_in_row
    marked_title_beside odd_rows one_day one_row only_published other_title page_has_own_deadline page_named_by_date
    page_news page_parts page_says_empty page_staff page_title_length part_of_longer_list parts_of_rows poor_titles
    rows_documents rows_dropped rows_events rows_navigation rows_news rows_parts rows_staff ruled_out runs says_gone
    stood_beside_earlier third_title title_has_lines title_is_button title_is_date title_is_label title_is_long
    title_is_sentence title_is_value title_labelled_otherwise title_repeats titles_documents titles_events
    titles_navigation titles_news titles_parts titles_staff titles_unlike_earlier turned_to_awards
    title_comes_late title_names_a_link varied_title_beside
    words_beside_date""".split()
SIGNS = dict.fromkeys(FOR, 1) | dict.fromkeys(AGAINST, -1)

OF_THE_READING = """all_dated better_title_beside contest long_rows many_days_in_row marked_title_beside
    odd_rows other_title part_of_longer_list poor_titles share_of_days third_title title_has_lines title_is_date
    title_is_long title_is_sentence title_labelled_otherwise title_labelled_so title_quality title_repeats
    title_trade_words known_titles lead title_comes_late title_names_a_link varied_title_beside
    words_beside_date""".split()
